# 'pixinspect test' runs these tests. Look at pixinspect-out/report.html, accept the images
# with 'pixinspect approve --all', and commit this file and the goldens.
version: 1
goldens: goldens
defaults:
  timeout: 60
tests:
  # This one draws four coloured pixels. Replace it with tests of your own.
  - name: example
    run:
      - sh
      - -c
      - echo P3 2 2 255  255 0 0  0 255 0  0 0 255  255 255 0 > "$0"
      - "{out}/image.ppm"

  # - name: gears             # an unmodified GL or Vulkan program
  #   capture: glxgears -geometry 300x300
  #   frames: [0, 30]
  #   mode: driver            # accept the noise between rasterisers

  # - name: level1            # an apitrace recording
  #   trace: traces/level1.trace
  #   frames: [120]

  # - name: svg               # any program that writes images, for each file and backend
  #   each: assets/*.svg
  #   matrix: {backend: [sw, gl]}
  #   run: [./render, --backend, "{backend}", "{file}", "{out}/image.png"]
  #   tolerance: 2
  #   max-pixels: 0.01%

  # - name: shots             # images that are already there
  #   images: build/shots/*.png
