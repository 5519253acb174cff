{{- if .Values.networkPolicy.enabled }}
{{- $name := include "ridge.name" . }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-server
  labels: {{- include "ridge.labels" (list . "server") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "ridge.selector" (list . "server") | nindent 6 }}
  ingress:
    - ports: [{port: http}]
      from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: ridge, app.kubernetes.io/instance: {{ quote .Release.Name }}}
        # Built-in workloads fetch their inputs and send their results.
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: {{ include "ridge.jobsNamespace" . | quote }}}
        {{- range .Values.networkPolicy.from }}
        - {{ toJson . }}
        {{- end }}
---
# No job can be reached, not even by another.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-jobs
  namespace: {{ include "ridge.jobsNamespace" . | quote }}
  labels: {{- include "ridge.labels" (list . "job") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/managed-by: ridge}
  policyTypes: [Ingress]
{{- if not .Values.database.existingSecret }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-postgres
  labels: {{- include "ridge.labels" (list . "postgres") | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "ridge.selector" (list . "postgres") | nindent 6 }}
  ingress:
    - ports: [{port: postgres}]
      from:
        - podSelector:
            matchLabels: {{- include "ridge.selector" (list . "server") | nindent 14 }}
{{- end }}
{{- end }}
