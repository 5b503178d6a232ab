# .github/workflows/golden-images.yml
name: Golden images
on: [push, pull_request]
permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          submodules: true
      - name: Install pixinspect and a software renderer
        run: |
          third_party/pixinspect/bootstrap build
          sudo apt-get install -y xvfb libgl1-mesa-dri libglx-mesa0 libegl-mesa0
          sudo make -C third_party/pixinspect install
      - run: make
      - run: pixinspect test --explain
      - uses: actions/upload-artifact@v6
        if: ${{ failure() }}
        with:
          name: pixinspect-out
          path: pixinspect-out
