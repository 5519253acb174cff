{{- $name := printf "%s-server" (include "ridge.name" .) }}
{{- $wide := printf "%s-%s" .Release.Namespace $name }}
{{- $labels := include "ridge.labels" (list . "server") }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
---
# The servers write in the jobs' namespace alone, and read no Secret anywhere.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ include "ridge.jobsNamespace" . | quote }}
  labels: {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, list, watch, patch, delete]}
  - {apiGroups: [resource.k8s.io], resources: [resourceclaims], verbs: [create]}
  - {apiGroups: [""], resources: [secrets], verbs: [create]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch, delete]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ include "ridge.jobsNamespace" . | quote }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}
---
# To see which cards there are, and which of them others hold.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $wide }}
  labels: {{- $labels | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [list, watch]}
  - {apiGroups: [resource.k8s.io], resources: [resourceslices, resourceclaims], verbs: [list, watch]}
  {{- if .Values.agents.devicePlugin.enabled }}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $wide }}
  labels: {{- $labels | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $wide }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}
