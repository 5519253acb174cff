{{/* Short enough for the longest suffix, and for a StatefulSet's revision. */}}
{{- define "ridge.name" -}}
{{- ternary .Release.Name (printf "%s-ridge" .Release.Name) (contains "ridge" .Release.Name) | trunc 40 | trimSuffix "-" -}}
{{- end }}

{{- define "ridge.secret" -}}
{{- .Values.existingSecret | default (include "ridge.name" .) -}}
{{- end }}

{{- define "ridge.jobsNamespace" -}}
{{- .Values.jobs.namespace | default (printf "%s-jobs" .Release.Namespace) -}}
{{- end }}

{{- define "ridge.image" -}}
{{- printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) -}}
{{- end }}

{{- define "ridge.url" -}}
{{- printf "http://%s.%s.svc:%d" (include "ridge.name" .) .Release.Namespace (int .Values.server.port) -}}
{{- end }}

{{/* Both take (list $ COMPONENT). */}}
{{- define "ridge.selector" -}}
app.kubernetes.io/name: ridge
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "ridge.labels" -}}
{{ include "ridge.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}
