- alert: KeelsonSignInUnavailable
  expr: sum(increase(keelson_token_reviews_total{result="provider_unavailable"}[5m])) > 0
  for: 10m
  labels: { severity: critical }
  annotations:
    summary: Users cannot sign in, because the identity provider does not answer.
    description: Check the provider, and that the iam operator's pods reach it. Their log has the error.
