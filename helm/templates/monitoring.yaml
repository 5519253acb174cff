{{- $name := include "ridge.name" . }}
{{- $labels := merge (include "ridge.labels" (list . "server") | fromYaml) .Values.monitoring.labels }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  labels: {{ toJson $labels }}
spec:
  selector:
    matchLabels: {{- include "ridge.selector" (list . "server") | nindent 6 }}
  endpoints:
    - {port: http, path: /q/metrics, interval: 30s}
{{- end }}
{{- if .Values.monitoring.alertRules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ toJson $labels }}
spec: {{- .Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  labels: {{ merge (dict "grafana_dashboard" "1") $labels | toJson }}
data:
  ridge.json: {{ .Files.Get "monitoring/dashboard.json" | toJson }}
{{- end }}
