<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pixinspect" tests="24" failures="14" errors="1" skipped="2" time="0.343">
 <testsuite name="pixinspect" tests="24" failures="14" errors="1" skipped="2" time="0.343">
  <testcase classname="same" name="same/dropped" time="0.009">
   <failure message="missing: it has a golden, but no image was made" type="missing">missing: it has a golden, but no image was made
  command      env LC_ALL=C cp pictures/a.png /tmp/project/images/results/pixinspect-work/1/out/image.png
  rerun        pixinspect test same
</failure>
  </testcase>
  <testcase classname="same" name="same/image" time="0.000"/>
  <testcase classname="tolerated" name="tolerated/image" time="0.005"/>
  <testcase classname="flipped" name="flipped/image" time="0.005">
   <failure message="different: 144 of 144 pixels differ (100%), largest delta 240" type="different">different: 144 of 144 pixels differ (100%), largest delta 240
  FLIP         mean 0.532699, max 0.9774, weighted quartiles 0.4853, 0.5891, 0.738, at 67.02 ppd
  SSIM         mean -0.3062507, R -0.03242257, G -0.3971107, B -0.4892189
  YIQ          pixels over the threshold of 0.1: 144; largest difference 0.9091
  cause        flipped-vertically: the picture is upside down; explains 100% of the difference
  failing      144 pixels; the limit is 1
  worst pixel  0,0
    actual     R 160    G 0      B 240    A 255   
    golden     R 240    G 240    B 0      A 255   
    difference R -80    G -240   B +240   A 0     
  regions      1 of failing pixels, as X,Y,W,H
    0,0,12,12                      144 pixels  largest delta 240
  metrics      RMSE 133.1, PSNR 5.647 dB
  rerun        pixinspect test flipped
  approve      pixinspect approve --from results flipped/image
</failure>
  </testcase>
  <testcase classname="renderer" name="renderer/image" time="0.004">
   <failure message="different: 3 of 144 pixels differ (2.1%), largest delta 255" type="different">different: 3 of 144 pixels differ (2.1%), largest delta 255
  worst pixel  11,1
    actual     R 255    G 255    B 255    A 255   
    golden     R 0      G 160    B 160    A 255   
    difference R +255   G +95    B +95    A 0     
  regions      1 of failing pixels, as X,Y,W,H
    1,1,11,9                         3 pixels  largest delta 255
  metrics      RMSE 24.02, PSNR 20.52 dB
  hint         the golden was made by another renderer: first GPU, not other GPU
  rerun        pixinspect test renderer
  approve      pixinspect approve --from results renderer/image
</failure>
  </testcase>
  <testcase classname="masked" name="masked/image" time="0.014">
   <failure message="different: 1 of 131 pixels differs (0.76%), largest delta 255" type="different">different: 1 of 131 pixels differs (0.76%), largest delta 255
  left out     13 pixels masked or ignored
  worst pixel  6,9
    actual     R 255    G 255    B 255    A 255   
    golden     R 240    G 160    B 0      A 255   
    difference R +15    G +95    B +255   A 0     
  regions      1 of failing pixels, as X,Y,W,H
    6,9,1,1                          1 pixel   largest delta 255
  metrics      RMSE 13.75, PSNR 25.37 dB
  rerun        pixinspect test masked
  approve      pixinspect approve --from results masked/image
</failure>
  </testcase>
  <testcase classname="driver" name="driver/image" time="0.006">
   <failure message="different: 143 of 144 pixels differ (99.31%), largest delta 240" type="different">different: 143 of 144 pixels differ (99.31%), largest delta 240
  not noise    cluster at 0,0,12,12: most pixels of an area are far off, even for the contrast around them
  not noise    shift at 0,0,12,12: the deltas are large for the contrast, as when whole edges move
  worst pixel  0,0
    actual     R 240    G 0      B 0      A 255   
    golden     R 240    G 240    B 0      A 255   
    difference R 0      G -240   B 0      A 0     
  regions      1 of failing pixels, as X,Y,W,H
    0,0,12,12                      143 pixels  largest delta 240
  metrics      RMSE 156.1, PSNR 4.262 dB
  rerun        pixinspect test driver
  approve      pixinspect approve --from results driver/image
</failure>
  </testcase>
  <testcase classname="ssim" name="ssim/image" time="0.005"/>
  <testcase classname="float" name="float/image" time="0.007">
   <failure message="different: 1 of 4 pixels differs (25%), largest delta inf" type="different">different: 1 of 4 pixels differs (25%), largest delta inf
  non-finite   actual has 1 NaN and 0 infinite pixels within 0,0,1,1, the first at 0,0
  cause        non-finite: 1 pixel is NaN or infinite in one image only; explains 100% of the difference
  non-finite   pixels with NaN or infinity on one side, which always fail: 1
  worst pixel  0,0 (float samples; 1.0 is a delta of 255)
    actual     R nan    G inf    B -inf   A 1     
    golden     R 2.4000001 G 2.4000001 B 0      A 1     
    difference R nan    G +inf   B -inf   A 0     
  regions      1 of failing pixels, as X,Y,W,H
    0,0,1,1                          1 pixel   largest delta inf
  metrics      RMSE inf, PSNR -inf dB
  rerun        pixinspect test float
  approve      pixinspect approve --from results float/image
</failure>
  </testcase>
  <testcase classname="size" name="size/image" time="0.010">
   <failure message="size-mismatch: actual is 5x4 but golden is 12x12; in the overlap, all 20 compared pixels are equal" type="size-mismatch">size-mismatch: actual is 5x4 but golden is 12x12; in the overlap, all 20 compared pixels are equal
  rerun        pixinspect test size
  approve      pixinspect approve --from results size/image
</failure>
  </testcase>
  <testcase classname="new" name="new/image" time="0.005">
   <failure message="new: there is no golden for this 12x12 image" type="new">new: there is no golden for this 12x12 image
  rerun        pixinspect test new
  approve      pixinspect approve --from results new/image
</failure>
  </testcase>
  <testcase classname="missing" name="missing/image" time="0.003">
   <failure message="missing: the program wrote no image into {out}" type="missing">missing: the program wrote no image into {out}
  command      env LC_ALL=C true
  rerun        pixinspect test missing
</failure>
  </testcase>
  <testcase classname="alternative" name="alternative/image" time="0.003"/>
  <testcase classname="variant" name="variant/image" time="0.006">
   <failure message="different: 143 of 144 pixels differ (99.31%), largest delta 240" type="different">different: 143 of 144 pixels differ (99.31%), largest delta 240
  worst pixel  0,0
    actual     R 240    G 0      B 0      A 255   
    golden     R 240    G 240    B 0      A 255   
    difference R 0      G -240   B 0      A 0     
  regions      1 of failing pixels, as X,Y,W,H
    0,0,12,12                      143 pixels  largest delta 240
  metrics      RMSE 156.1, PSNR 4.262 dB
  rerun        pixinspect test variant
  approve      pixinspect approve --from results variant/image
</failure>
  </testcase>
  <testcase classname="known" name="known/image" time="0.009">
   <skipped message="expected-failure: the noise is not seeded; 143 of 144 pixels differ (99.31%), largest delta 240"/>
  </testcase>
  <testcase classname="fixed" name="fixed/image" time="0.010">
   <failure message="unexpected-pass: it matches, though marked expect-fail: the suite file says so" type="unexpected-pass">unexpected-pass: it matches, though marked expect-fail: the suite file says so
  rerun        pixinspect test fixed
</failure>
  </testcase>
  <testcase classname="skipped" name="skipped" time="0.000">
   <skipped message="skipped: needs compute shaders"/>
  </testcase>
  <testcase classname="crashed" name="crashed/b" time="0.013">
   <failure message="crashed: sh exited with status 3; there is no golden for this 12x12 image" type="crashed">crashed: sh exited with status 3; there is no golden for this 12x12 image
  also         new
  command      env LC_ALL=C sh -c 'cp pictures/b.png &quot;$0&quot;; echo &quot;no &lt;luck&gt;&quot;; exit 3' /tmp/project/images/results/pixinspect-work/17/out
  output       all of it:
    | no &lt;luck&gt;
  rerun        pixinspect test crashed
</failure>
   <system-out>no &lt;luck&gt;
</system-out>
  </testcase>
  <testcase classname="hangs" name="hangs" time="0.208">
   <failure message="timed-out: sleep timed out at 0.2 s" type="timed-out">timed-out: sleep timed out at 0.2 s
  command      env LC_ALL=C sleep 600
  rerun        pixinspect test hangs
</failure>
  </testcase>
  <testcase classname="damaged" name="damaged/image" time="0.005">
   <error message="error: /tmp/project/images/results/pixinspect-work/19/out/image.png: the PNG file is truncated" type="error">error: /tmp/project/images/results/pixinspect-work/19/out/image.png: the PNG file is truncated
  command      env LC_ALL=C cp pictures/cut.png /tmp/project/images/results/pixinspect-work/19/out/image.png
  rerun        pixinspect test damaged
</error>
  </testcase>
  <testcase classname="each" name="each/pictures/near.png/backend=sw/icon@2x" time="0.004"/>
  <testcase classname="each" name="each/pictures/near.png/backend=gl%2Fes/icon@2x" time="0.008"/>
  <testcase classname="shots" name="shots/a" time="0.000"/>
  <testcase classname="pixinspect" name="orphan/image" time="0.000">
   <failure message="missing: no test makes this golden; `pixinspect prune --delete` deletes it" type="missing">missing: no test makes this golden; `pixinspect prune --delete` deletes it
  rerun        pixinspect test
</failure>
  </testcase>
 </testsuite>
</testsuites>
