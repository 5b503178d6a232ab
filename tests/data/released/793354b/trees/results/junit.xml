<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pixinspect" tests="4" failures="3" errors="0" skipped="0" time="0.003">
 <testsuite name="pixinspect" tests="4" failures="3" errors="0" skipped="0" time="0.003">
  <testcase classname="pixinspect" name="in/changed" time="0.000">
   <failure message="different: 3 of 144 pixels differ (2.1%), largest delta 255" type="different">different: 3 of 144 pixels differ (2.1%), largest delta 255
  worst pixel  11,1
    actual     R 255    G 255    B 255    A 255   
    golden     R 0      G 160    B 160    A 255   
    difference R +255   G +95    B +95    A 0     
  regions      1 of failing pixels, as X,Y,W,H
    1,1,11,9                         3 pixels  largest delta 255
  metrics      RMSE 24.02, PSNR 20.52 dB
  rerun        pixinspect diff actual/in/changed.png golden/in/changed.png
  approve      pixinspect approve --goldens golden --from results in/changed
</failure>
  </testcase>
  <testcase classname="pixinspect" name="lost" time="0.000">
   <failure message="missing: it has a golden, but no image was made" type="missing">missing: it has a golden, but no image was made
  rerun        pixinspect diff actual golden
</failure>
  </testcase>
  <testcase classname="pixinspect" name="new" time="0.000">
   <failure message="new: there is no golden for this 12x12 image" type="new">new: there is no golden for this 12x12 image
  rerun        pixinspect diff actual golden
  approve      pixinspect approve --goldens golden --from results new
</failure>
  </testcase>
  <testcase classname="pixinspect" name="same" time="0.000"/>
 </testsuite>
</testsuites>
