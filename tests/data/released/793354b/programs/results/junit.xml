<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pixinspect" tests="6" failures="4" errors="0" skipped="0" time="0.931">
 <testsuite name="pixinspect" tests="6" failures="4" errors="0" skipped="0" time="0.931">
  <testcase classname="right" name="right/frame-000001" time="0.123"/>
  <testcase classname="right" name="right/frame-000001.depth" time="0.000"/>
  <testcase classname="explained" name="explained/frame-000001" time="0.130">
   <failure message="different: 553 of 561 pixels differ (98.6%), largest delta 50" type="different">different: 553 of 561 pixels differ (98.6%), largest delta 50
  worst pixel  4,0
    actual     R 1      G 50     B 128    A 255   
    golden     R 1      G 0      B 128    A 255   
    difference R 0      G +50    B 0      A 0     
  regions      1 of failing pixels, as X,Y,W,H
    0,0,33,17                      553 pixels  largest delta 50
  metrics      RMSE 28.66, PSNR 18.98 dB
  history      of the worst pixel
    Pixel 4,0 of frame 1 is [1, 50, 128, 102], after 1 write among 2 calls
      #0  glClear(COLOR|DEPTH)
          from     draw_pattern (./tests/clients/pattern.h:12)
          colour   [0, 50, 128, 102] -&gt; [1, 50, 128, 102]
  rerun        pixinspect test --repeat 2 --explain explained
  approve      pixinspect approve --from results explained/frame-000001
</failure>
  </testcase>
  <testcase classname="errors" name="errors/frame-000001" time="0.156">
   <failure message="api-error: error in frame 1: GL_INVALID_ENUM in glBindTexture(target = 0x1234)" type="api-error">api-error: error in frame 1: GL_INVALID_ENUM in glBindTexture(target = 0x1234)
  error in frame 1, group scene/shadows: GL_INVALID_ENUM in glBindTexture(target = 0x1234)
      at make_mistake (tests/clients/client/errors.c:6)
      by misbehave (tests/clients/client/errors.c:32)
      by scenario_errors (tests/clients/client/errors.c:45)
      by main (tests/clients/client/main.c:42)
  rerun        pixinspect test --repeat 2 --explain errors
</failure>
  </testcase>
  <testcase classname="budget" name="budget/frame-000001" time="0.127">
   <failure message="over-budget: 2 stalls, where stalls allows 0" type="over-budget">over-budget: 2 stalls, where stalls allows 0
  performance in frame 0, 2 times: this is slow
  rerun        pixinspect test --repeat 2 --explain budget
</failure>
  </testcase>
  <testcase classname="unstable" name="unstable/image" time="0.012">
   <failure message="unstable: between runs 1 and 2, 1 of 2 pixels differs (50%), largest delta 1" type="unstable">unstable: between runs 1 and 2, 1 of 2 pixels differs (50%), largest delta 1
  also         different
  compared     run 1 as the actual image, and the later run as its golden
  worst pixel  1,0
    actual     R 5      G 5      B 5      A 255   
    golden     R 6      G 6      B 6      A 255   
    difference R -1     G -1     B -1     A 0     
  regions      1 of failing pixels, as X,Y,W,H
    1,0,1,1                          1 pixel   largest delta 1
  metrics      RMSE 0.7071, PSNR 51.14 dB
  rerun        pixinspect test --repeat 2 --explain unstable
</failure>
  </testcase>
 </testsuite>
</testsuites>
