tests:
  - {name: clean, run: "bin/careless {out}/image.pgm none"}
  - {name: leak, run: "bin/careless {out}/image.pgm leak"}
