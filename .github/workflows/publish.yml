name: Publish

# docs/deploy/README.md names the variables and the secret that this needs.
on:
  push:
    tags: ['v*']

permissions: {}

jobs:
  test:
    permissions:
      contents: read
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    permissions:
      contents: read
      # For a signature that names this workflow, and takes no key.
      id-token: write
    env:
      IMAGE: ${{ vars.KIT_IMAGE }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Check the tag and the image's name
        id: kit
        run: |
          version=$(jq -r .version package.json)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag must be v$version, as in package.json."
            exit 1
          fi
          if [[ $IMAGE != *.*/* ]]; then
            echo '::error::Set the variable KIT_IMAGE to <registry host>/<namespace>/<name>.'
            exit 1
          fi
          printf 'version=%s\nregistry=%s\n' "$version" "${IMAGE%%/*}" >>"$GITHUB_OUTPUT"
      - uses: docker/setup-qemu-action@v4
        with:
          platforms: arm64
      # Its docker-container driver keeps the annotations that make an image a kit.
      - uses: docker/setup-buildx-action@v4
      - uses: sigstore/cosign-installer@v4.1.2
      - uses: docker/login-action@v4
        with:
          registry: ${{ steps.kit.outputs.registry }}
          username: ${{ vars.REGISTRY_USER }}
          password: ${{ secrets.REGISTRY_TOKEN }}
      - uses: docker/build-push-action@v7
        id: build
        with:
          context: .
          file: kit.yaml
          platforms: linux/amd64,linux/arm64
          tags: ${{ env.IMAGE }}:${{ steps.kit.outputs.version }}
          sbom: true
          provenance: mode=max
          push: true
      - name: Sign it, and verify the signature
        env:
          DIGEST: ${{ steps.build.outputs.digest }}
        run: |
          cosign sign --yes --recursive "$IMAGE@$DIGEST"
          cosign verify "$IMAGE@$DIGEST" \
            --certificate-identity "$GITHUB_SERVER_URL/$GITHUB_WORKFLOW_REF" \
            --certificate-oidc-issuer https://token.actions.githubusercontent.com
