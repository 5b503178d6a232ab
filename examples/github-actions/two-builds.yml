# Holds a pull request to the branch that it would join, with no stored goldens. It expects
# pixinspect's source in third_party/pixinspect, and `make` to build what pixinspect.yml runs.
name: Two builds
on: pull_request
permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-24.04
    steps:
      # This checks out the merge, whose first parent is the base branch.
      - uses: actions/checkout@v5
        with:
          submodules: true
          fetch-depth: 2
      - name: Install pixinspect and a software renderer
        run: |
          third_party/pixinspect/bootstrap build
          sudo apt-get install -y xvfb libgl1-mesa-dri libglx-mesa0 libegl-mesa0
          sudo make -C third_party/pixinspect install
      - name: Render the base branch
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          cd "$RUNNER_TEMP/base"
          git submodule update --init
          make
          pixinspect render -o "$RUNNER_TEMP/before"
      - name: Test the pull request
        run: |
          make
          pixinspect test --goldens "$RUNNER_TEMP/before"
      - name: Summarise and pack the report
        if: ${{ !cancelled() }}
        run: |
          cat pixinspect-out/summary.md >> "$GITHUB_STEP_SUMMARY"
          tar -cf pixinspect-out.tar pixinspect-out
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: pixinspect-out
          path: pixinspect-out.tar
