{{/* Takes the id of the account. */}}
{{- define "ridge.podSecurity" -}}
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: {{ . }}
  runAsGroup: {{ . }}
  fsGroup: {{ . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "ridge.containerSecurity" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "ridge.pullSecrets" -}}
imagePullSecrets:
  {{- range .Values.image.pullSecrets }}
  - name: {{ . | quote }}
  {{- else }} []
  {{- end }}
{{- end }}

{{/* Takes a storageClass. An empty one differs from none. */}}
{{- define "ridge.storageClass" -}}
{{- if kindIs "string" . }}storageClassName: {{ . | quote }}{{ end }}
{{- end }}
