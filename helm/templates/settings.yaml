apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "ridge.name" . }}
  labels: {{- include "ridge.labels" (list . "server") | nindent 4 }}
data:
  # The servers share their token files, and so one id: a new token then voids the old one on all of them.
  server.id: {{ include "ridge.name" . | quote }}
  pod.yaml: |
    spec:
      serviceAccountName: {{ include "ridge.name" . }}-job
      {{- include "ridge.pullSecrets" . | nindent 6 }}
      {{- with .Values.runtimeClassName }}
      runtimeClassName: {{ . | quote }}
      {{- end }}
      {{- with .Values.jobs.priorityClassName }}
      priorityClassName: {{ . | quote }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ int .Values.jobs.runAsUser }}
        runAsGroup: {{ int .Values.jobs.runAsGroup }}
        seccompProfile: {type: RuntimeDefault}
      tolerations: {{ toJson .Values.jobs.tolerations }}
      volumes: {{ toJson .Values.jobs.volumes }}
      containers:
        - volumeMounts: {{ toJson .Values.jobs.volumeMounts }}
