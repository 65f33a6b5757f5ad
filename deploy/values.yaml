# For the Zero to JupyterHub chart. Replace each word in capitals. docs/serving.md has the sizing.
hub:
  concurrentSpawnLimit: 40
  config:
    JupyterHub:
      authenticator_class: generic-oauth  # The chart's own default lets anyone in.
    GenericOAuthenticator:
      client_id: CLIENT_ID  # Give client_secret with --set, so that it is in no file.
      oauth_callback_url: https://HOST/hub/oauth_callback
      authorize_url: https://LOGIN_SERVICE/authorize
      token_url: https://LOGIN_SERVICE/token
      userdata_url: https://LOGIN_SERVICE/userinfo
      scope: [openid, profile]
      username_claim: preferred_username
      allowed_users: [STUDENT, ANOTHER_STUDENT]
      admin_users: [LECTURER]

proxy:
  https:
    enabled: true
    hosts: [HOST]
    letsencrypt:
      contactEmail: EMAIL

singleuser:
  image:
    name: REGISTRY/svmlab
    tag: TAG
  cmd: [python, -m, svmlab.classroom.hub]
  startTimeout: 600
  memory:
    guarantee: 512M
    limit: 2G
  cpu:
    guarantee: 0.2
    limit: 1
  storage:
    capacity: 1Gi
  extraEnv:
    SVMLAB_RELEASED: /etc/svmlab/released.txt
  extraFiles:
    released:
      mountPath: /etc/svmlab/released.txt
      stringData: all

cull:
  timeout: 3600
