# yaml-language-server: $schema=runtime/templates/config.schema.json
# realcheck's settings for this project. Every key is optional.

verification:
  # A run is verified only when this command exits 0.
  {{command}}
  # timeout: auto
  # retries: 0
  # Secret variables are kept from the check, except those named here.
  # passEnv: [DATABASE_URL]

gate:
  # When true, every turn that changes files must pass the check, with no run armed.
  always: {{always}}

# limits:
#   duration: 4h
#   maxIterations: 50
