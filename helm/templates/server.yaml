{{- $name := include "ridge.name" . }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}-server
  labels: {{- include "ridge.labels" (list . "server") | nindent 4 }}
spec:
  replicas: {{ .Values.server.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "ridge.selector" (list . "server") | nindent 6 }}
  template:
    metadata:
      labels: {{- include "ridge.labels" (list . "server") | nindent 8 }}
      annotations:
        checksum/settings: {{ include (print .Template.BasePath "/settings.yaml") . | sha256sum }}
    spec:
      serviceAccountName: {{ $name }}-server
      {{- include "ridge.podSecurity" 7433 | nindent 6 }}
      {{- include "ridge.pullSecrets" . | nindent 6 }}
      nodeSelector: {{ toJson .Values.server.nodeSelector }}
      tolerations: {{ toJson .Values.server.tolerations }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "ridge.selector" (list . "server") | nindent 14 }}
      containers:
        - name: server
          image: {{ include "ridge.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command:
            - ridge
            - server
            - --no-agent
            - --data=/ridge/data
            - --store=/ridge/store
            - {{ printf "--host=%s" .Values.server.listen | quote }}
            - --port={{ .Values.server.port }}
            - --url=http://$(POD_IP):{{ .Values.server.port }}
            - --insecure-http
          env:
            - name: POD_IP
              valueFrom: {fieldRef: {fieldPath: status.podIP}}
            {{- with .Values.database.existingSecret }}
            - name: RIDGE_DB_URL
              valueFrom: {secretKeyRef: {name: {{ quote . }}, key: {{ quote $.Values.database.urlKey }}}}
            {{- else }}
            - name: RIDGE_DB_URL
              value: postgresql://ridge@{{ $name }}-postgres.{{ .Release.Namespace }}.svc:5432/ridge
            - name: RIDGE_DB_PASSWORD
              valueFrom: {secretKeyRef: {name: {{ include "ridge.secret" . }}, key: postgres.password}}
            {{- end }}
            - name: RIDGE_SERVER_KUBERNETES_NAMESPACE
              value: {{ include "ridge.jobsNamespace" . | quote }}
            - name: RIDGE_SERVER_KUBERNETES_IMAGE
              value: {{ include "ridge.image" . | quote }}
            - name: RIDGE_SERVER_KUBERNETES_SERVER_URL
              value: {{ include "ridge.url" . }}
            - name: RIDGE_SERVER_KUBERNETES_POD_TEMPLATE
              value: /ridge/settings/pod.yaml
            - name: RIDGE_SERVER_KUBERNETES_DEVICE_PLUGIN
              value: {{ .Values.agents.devicePlugin.enabled | quote }}
            - name: RIDGE_SERVER_KUBERNETES_PATIENCE
              value: {{ .Values.jobs.patience | quote }}
            - name: RIDGE_SERVER_KUBERNETES_START_PATIENCE
              value: {{ .Values.jobs.startPatience | quote }}
            {{- range $variable, $value := .Values.server.env }}
            - name: {{ $variable | quote }}
              value: {{ $value | quote }}
            {{- end }}
          ports:
            - {name: http, containerPort: {{ .Values.server.port }}}
          # The first start of a new release may have a long migration.
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 2
            failureThreshold: 450
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.server.resources }}
          {{- include "ridge.containerSecurity" . | nindent 10 }}
          volumeMounts:
            - {name: data, mountPath: /ridge/data}
            - {name: tokens, mountPath: /ridge/data/admin.token, subPath: admin.token, readOnly: true}
            - {name: tokens, mountPath: /ridge/data/join.token, subPath: join.token, readOnly: true}
            - {name: settings, mountPath: /ridge/data/server.id, subPath: server.id, readOnly: true}
            - {name: settings, mountPath: /ridge/settings, readOnly: true}
            - {name: store, mountPath: /ridge/store}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
        - name: settings
          configMap: {name: {{ $name }}}
        - name: store
          persistentVolumeClaim: {claimName: {{ .Values.store.existingClaim | default (printf "%s-store" $name) | quote }}}
        - name: tokens
          secret:
            secretName: {{ include "ridge.secret" . | quote }}
            defaultMode: 288 # 0440
            items:
              - {key: admin.token, path: admin.token}
              - {key: join.token, path: join.token}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "ridge.labels" (list . "server") | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "ridge.selector" (list . "server") | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.server.port }}, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}-server
  labels: {{- include "ridge.labels" (list . "server") | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "ridge.selector" (list . "server") | nindent 6 }}
