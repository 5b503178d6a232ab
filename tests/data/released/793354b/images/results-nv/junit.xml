<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pixinspect" tests="2" failures="1" errors="0" skipped="0" time="0.012">
 <testsuite name="pixinspect" tests="2" failures="1" errors="0" skipped="0" time="0.012">
  <testcase classname="new" name="new/image" time="0.007">
   <failure message="new: there is no golden for this 12x12 image" type="new">new: there is no golden for this 12x12 image
  rerun        pixinspect test --variant nv new
  approve      pixinspect approve --from results-nv new/image
</failure>
  </testcase>
  <testcase classname="variant" name="variant/image" time="0.008"/>
 </testsuite>
</testsuites>
