{{- $namespace := include "ridge.jobsNamespace" . }}
{{- if eq $namespace .Release.Namespace }}
{{- fail "jobs.namespace must differ from the release's, whose Secrets and admin access are not for jobs." }}
{{- end }}
{{- if .Values.jobs.createNamespace }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ $namespace | quote }}
  labels:
    {{- include "ridge.labels" (list . "job") | nindent 4 }}
    pod-security.kubernetes.io/enforce: {{ .Values.jobs.podSecurity }}
---
{{- end }}
# It has no role, and pods do not get its token.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "ridge.name" . }}-job
  namespace: {{ $namespace | quote }}
  labels: {{- include "ridge.labels" (list . "job") | nindent 4 }}
automountServiceAccountToken: false
