<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="pixinspect" tests="2" failures="1" errors="0" skipped="0" time="1.149">
 <testsuite name="pixinspect" tests="2" failures="1" errors="0" skipped="0" time="1.149">
  <testcase classname="clean" name="clean/image" time="1.129"/>
  <testcase classname="leak" name="leak/image" time="1.138">
   <failure message="memory-error: 96 bytes in 4 blocks are definitely lost in loss record 1 of 1" type="memory-error">memory-error: 96 bytes in 4 blocks are definitely lost in loss record 1 of 1
  memory       leak
    | 96 bytes in 4 blocks are definitely lost in loss record 1 of 1
    |    at 0x48417B4: malloc (in /usr/libexec/valgrind/vgpreload_memcheck-amd64-linux.so)
    |    by 0x1091F3: leak_a_block (careless.c:14)
    |    by 0x109342: main (careless.c:37)
  rerun        pixinspect test --memcheck valgrind leak
</failure>
  </testcase>
 </testsuite>
</testsuites>
