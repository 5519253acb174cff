{{- if not .Values.database.existingSecret }}
{{- $name := printf "%s-postgres" (include "ridge.name" .) }}
{{- $component := list . "postgres" }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "ridge.labels" $component | nindent 4 }}
spec:
  clusterIP: None
  selector: {{- include "ridge.selector" $component | nindent 4 }}
  ports:
    - {name: postgres, port: 5432}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- include "ridge.labels" $component | nindent 4 }}
spec:
  serviceName: {{ $name }}
  replicas: 1
  selector:
    matchLabels: {{- include "ridge.selector" $component | nindent 6 }}
  template:
    metadata:
      labels: {{- include "ridge.selector" $component | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "ridge.podSecurity" 999 | nindent 6 }}
      {{- include "ridge.pullSecrets" . | nindent 6 }}
      containers:
        - name: postgres
          image: {{ .Values.database.trial.image | quote }}
          env:
            - {name: POSTGRES_USER, value: ridge}
            # initdb wants an empty directory of its own, which a volume's root is not.
            - {name: PGDATA, value: /var/lib/postgresql/data/ridge}
            - name: POSTGRES_PASSWORD
              valueFrom: {secretKeyRef: {name: {{ include "ridge.secret" . }}, key: postgres.password}}
          ports:
            - {name: postgres, containerPort: 5432}
          readinessProbe:
            exec: {command: [pg_isready, --host=127.0.0.1, --username=ridge]}
            periodSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          {{- include "ridge.containerSecurity" . | nindent 10 }}
          volumeMounts:
            - {name: data, mountPath: /var/lib/postgresql/data}
            - {name: socket, mountPath: /var/run/postgresql}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: socket, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- include "ridge.storageClass" .Values.database.trial.storageClass | nindent 8 }}
        resources:
          requests: {storage: {{ .Values.database.trial.size }}}
{{- end }}
