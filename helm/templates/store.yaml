{{- if not .Values.store.existingClaim }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "ridge.name" . }}-store
  labels: {{- include "ridge.labels" (list . "server") | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [{{ .Values.store.accessMode }}]
  {{- include "ridge.storageClass" .Values.store.storageClass | nindent 2 }}
  resources:
    requests: {storage: {{ .Values.store.size }}}
{{- end }}
