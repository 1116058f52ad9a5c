#include <stdio.h>

#include "blur.comp.h"

int main(void) {
    printf("%d invocations, %d bytes of push constants\n", BLUR_COMP_LOCAL_SIZE_X, BLUR_COMP_PUSH_CONSTANT_SIZE);
    return 0;
}
