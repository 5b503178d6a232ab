defaults: {frames: [1], xvfb: never}
tests:
  - {name: right, capture: bin/client pattern, depth: true}
  - {name: explained, capture: bin/client pattern green=50}
  - {name: errors, capture: bin/client errors}
  - name: budget
    capture: bin/workload gl 99 +pass clear finish - warning
    budget: {stalls: 0, mean-gpu-ms: 1000000}
    warmup: 1
    count: 2
  - name: unstable
    run: [sh, -c, 'rm flag || touch flag; echo P2 2 1 255 0 $(ls | wc -l) >"$0/image.pgm"', "{out}"]
