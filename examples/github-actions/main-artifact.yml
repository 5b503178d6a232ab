# Each push to main keeps its images as an artifact, and a pull request is held to those of its
# base. Keep this file's name, which `gh run list` looks for. It expects pixinspect's source in
# third_party/pixinspect, and `make` to build what pixinspect.yml runs.
name: Images of main
on:
  push:
    branches: [main]
  pull_request:
    branches: [main]
permissions:
  actions: read
  contents: read

jobs:
  images:
    runs-on: ubuntu-24.04
    steps:
      # For a pull request this checks out the merge, whose first parent is a commit of main.
      - uses: actions/checkout@v5
        with:
          submodules: true
          fetch-depth: 2
      - name: Install pixinspect and a software renderer
        run: |
          third_party/pixinspect/bootstrap build
          sudo apt-get install -y xvfb libgl1-mesa-dri libglx-mesa0 libegl-mesa0
          sudo make -C third_party/pixinspect install
      - name: Build
        run: make

      - name: Render main
        if: ${{ github.event_name == 'push' }}
        run: |
          pixinspect render -o before
          tar -cf before.tar before
      - uses: actions/upload-artifact@v6
        if: ${{ github.event_name == 'push' }}
        with:
          name: images
          path: before.tar

      - name: Test the pull request
        if: ${{ github.event_name == 'pull_request' }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          run=$(gh run list --workflow main-artifact.yml --event push --status success \
            --commit "$(git rev-parse HEAD^1)" --json databaseId --jq '.[0].databaseId // empty')
          gh run download "${run:?main has no images of that commit yet}" --name images
          tar -xf before.tar
          pixinspect test --goldens before
      - name: Summarise and pack the report
        if: ${{ github.event_name == 'pull_request' && !cancelled() }}
        run: |
          cat pixinspect-out/summary.md >> "$GITHUB_STEP_SUMMARY"
          tar -cf pixinspect-out.tar pixinspect-out
      - uses: actions/upload-artifact@v6
        if: ${{ github.event_name == 'pull_request' && !cancelled() }}
        with:
          name: pixinspect-out
          path: pixinspect-out.tar
