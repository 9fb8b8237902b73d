{{- /* Written by `make generate`. Do not edit. */ -}}
{{ include "keelson.operator" . }}
