version: 1
goldens: goldens
x-copy: &copy [cp, "pictures/{env:PICTURE=b}.png", "{out}/image.png"]
defaults:
  timeout: 120
  env: {LC_ALL: C}
tests:
  - {name: same, run: "cp pictures/a.png {out}/image.png"}
  - {name: tolerated, run: "cp pictures/near.png {out}/image.png", tolerance: 2, hard-limit: 9}
  - name: flipped
    run: cp pictures/flipped.png {out}/image.png
    max-pixels: 1%
    metrics: [flip, ssim, yiq]
  - {name: renderer, run: "cp pictures/other.png {out}/image.png"}
  - name: masked
    run: cp pictures/spotted.png {out}/image.png
    mask: pictures/mask.png
    ignore: ["10,0,2,2"]
    ignore-hidden: true
  - {name: driver, run: *copy, mode: driver}
  - {name: ssim, run: "cp pictures/near.png {out}/image.png", mode: ssim, min-ssim: 0.9}
  - {name: float, run: "cp pictures/nan.exr {out}/image.exr"}
  - {name: size, run: "cp pictures/small.png {out}/image.png"}
  - {name: new, run: *copy}
  - {name: missing, run: "true"}
  - {name: alternative, run: *copy}
  - {name: variant, run: *copy}
  - {name: known, run: *copy, expect-fail: the noise is not seeded}
  - {name: fixed, run: "cp pictures/a.png {out}/image.png", expect-fail: true}
  - {name: skipped, run: *copy, skip: needs compute shaders}
  - {name: crashed, run: [sh, -c, 'cp pictures/b.png "$0"; echo "no <luck>"; exit 3', "{out}"]}
  - {name: hangs, run: sleep 600, timeout: 0.2}
  - {name: damaged, run: "cp pictures/cut.png {out}/image.png"}
  - name: each
    each: pictures/n*.png
    matrix: {backend: [sw, gl/es]}
    run: [cp, "{file}", "{out}/icon@2x.png"]
    overrides:
      - {when: {backend: sw, image: "icon*"}, tolerance: 2}
  - {name: shots, images: "pictures/a*.png"}
