{{- if not .Values.existingSecret }}
{{- $name := include "ridge.name" . }}
{{- $earlier := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- include "ridge.labels" (list . "server") | nindent 4 }}
  annotations:
    # The database outlives the release, and so must its password and the nodes' identities.
    helm.sh/resource-policy: keep
data:
  {{- range list "admin.token" "join.token" "node.key" "postgres.password" }}
  {{ . }}: {{ get $earlier . | default (randAlphaNum 48 | b64enc) | quote }}
  {{- end }}
{{- end }}
