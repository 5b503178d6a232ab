<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pixinspect" tests="2" failures="1" errors="0" skipped="0" time="0.029">
 <testsuite name="pixinspect" tests="2" failures="1" errors="0" skipped="0" time="0.029">
  <testcase classname="size" name="size/image" time="0.013">
   <failure message="size-mismatch: actual is 5x4 but golden is 12x12; in the overlap, all 20 compared pixels are equal" type="size-mismatch">size-mismatch: actual is 5x4 but golden is 12x12; in the overlap, all 20 compared pixels are equal
  rerun        pixinspect test size
  approve      pixinspect approve --from shard-2 size/image
</failure>
  </testcase>
  <testcase classname="each" name="each/pictures/near.png/backend=sw/icon@2x" time="0.017"/>
 </testsuite>
</testsuites>
