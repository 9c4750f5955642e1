# The client scenarios of @modelcontextprotocol/conformance that are not passed, and why.
# The suite fails if any other does not pass, or if one of these does.
client:
  # Extensions to authorization, for which the Go SDK's auth package has no client.
  - auth/client-credentials-jwt # a client that signs its own assertion (private_key_jwt)
  - auth/dpop # tokens bound to a key
  - auth/dpop-nonce # the same, with the server's nonce
  - auth/wif-jwt-bearer # workload identity federation
  # An extension that needs a sign-in to a company's identity provider, which is not offered.
  - auth/enterprise-managed-authorization
# The sep-2640 scenarios, for the skills extension, check nothing in a client that loads no skills.
