{{/* An operator is one to a cluster, so its objects are named after the chart and not after the release. */}}
{{- define "keelson.name" -}}
{{ .Chart.Name }}
{{- end -}}

{{/* Takes (list . "<component>"). */}}
{{- define "keelson.selector" -}}
app.kubernetes.io/name: {{ (first .).Chart.Name }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Takes (list . "<component>"). */}}
{{- define "keelson.labels" -}}
{{- $root := first . -}}
{{ include "keelson.selector" . }}
app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
app.kubernetes.io/part-of: keelson
app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end -}}

{{/* The name, namespace and labels of one of the operator's own objects. Takes (list . "<name suffix>"). */}}
{{- define "keelson.metadata" -}}
{{- $root := first . -}}
name: {{ include "keelson.name" $root }}{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels: {{- include "keelson.labels" (list $root "operator") | nindent 2 }}
{{- end -}}

{{/* Takes (list . "<image>"). */}}
{{- define "keelson.image" -}}
{{- $root := first . -}}
{{ trimSuffix "/" $root.Values.image.registry }}/keelson-{{ last . }}:{{ $root.Values.image.tag | default $root.Chart.AppVersion }}
{{- end -}}

{{- define "keelson.pullSecrets" -}}
{{- $secrets := list -}}
{{- range .Values.image.pullSecrets }}{{ $secrets = append $secrets (dict "name" .) }}{{ end -}}
{{ toJson $secrets }}
{{- end -}}

{{/* The operator's settings as flags. A doubled dollar sign keeps the kubelet from expanding a user's text. */}}
{{- define "keelson.settingArgs" -}}
{{- range (.Files.Get "operator.yaml" | fromYaml).settings }}
{{- $value := index $.Values .value }}
{{- if and .image (not $value) }}{{ $value = include "keelson.image" (list $ .image) }}{{ end }}
{{- if and .pullPolicy (not $value) }}{{ $value = $.Values.image.pullPolicy }}{{ end }}
{{- if not (kindIs "invalid" $value) }}
- {{ printf "%s=%s" .flag (ternary $value (toJson $value) (kindIs "string" $value)) | replace "$" "$$" | toJson }}
{{- end }}
{{- end }}
{{- end -}}
