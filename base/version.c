#include <pixinspect/pixinspect.h>

const char *pxi_version(void)
{
    return PXI_VERSION;
}
