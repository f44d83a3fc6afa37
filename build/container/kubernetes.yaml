# First: kubectl create secret generic tooldeck --from-literal=token="$(openssl rand -hex 24)"
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tooldeck
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 5Gi
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tooldeck
spec:
  # SQLite on one volume takes one pod at a time.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: tooldeck
  template:
    metadata:
      labels:
        app: tooldeck
    spec:
      automountServiceAccountToken: false
      # A Service named tooldeck would otherwise set TOOLDECK_* variables of its own.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
      containers:
        - name: tooldeck
          image: tooldeck:latest
          imagePullPolicy: IfNotPresent
          args: [serve, --host, 0.0.0.0, --allowed-host, tooldeck, --hide-token]
          ports:
            - name: http
              containerPort: 9000
          env:
            - name: TOOLDECK_TOKEN
              valueFrom:
                secretKeyRef: { name: tooldeck, key: token }
            - { name: TOOLDECK_MODEL, value: vertex/gemini-2.5-flash }
            - { name: GOOGLE_GENAI_USE_VERTEXAI, value: "true" }
            - { name: GOOGLE_CLOUD_PROJECT, value: your-project }
            - { name: GOOGLE_CLOUD_LOCATION, value: global }
            - { name: GOOGLE_APPLICATION_CREDENTIALS, value: /google/credentials.json }
          # A probe's own Host is the pod's address, which the server refuses.
          readinessProbe:
            httpGet: &health
              path: /healthz
              port: http
              httpHeaders:
                - { name: Host, value: localhost }
          livenessProbe:
            httpGet: *health
            initialDelaySeconds: 10
            timeoutSeconds: 5
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: google, mountPath: /google, readOnly: true }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: tooldeck }
        # kubectl create secret generic tooldeck-google --from-file=credentials.json
        - name: google
          secret: { secretName: tooldeck-google, optional: true }
---
apiVersion: v1
kind: Service
metadata:
  name: tooldeck
spec:
  selector:
    app: tooldeck
  ports:
    - { port: 9000, targetPort: http }
