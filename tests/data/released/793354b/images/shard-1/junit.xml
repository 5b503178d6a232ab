<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pixinspect" tests="4" failures="2" errors="0" skipped="0" time="0.029">
 <testsuite name="pixinspect" tests="4" failures="2" errors="0" skipped="0" time="0.029">
  <testcase classname="same" name="same/dropped" time="0.004">
   <failure message="missing: it has a golden, but no image was made" type="missing">missing: it has a golden, but no image was made
  command      env LC_ALL=C cp pictures/a.png /tmp/project/images/shard-1/pixinspect-work/1/out/image.png
  rerun        pixinspect test same
</failure>
  </testcase>
  <testcase classname="same" name="same/image" time="0.000"/>
  <testcase classname="new" name="new/image" time="0.004">
   <failure message="new: there is no golden for this 12x12 image" type="new">new: there is no golden for this 12x12 image
  rerun        pixinspect test new
  approve      pixinspect approve --from shard-1 new/image
</failure>
  </testcase>
  <testcase classname="each" name="each/pictures/near.png/backend=gl%2Fes/icon@2x" time="0.007"/>
 </testsuite>
</testsuites>
