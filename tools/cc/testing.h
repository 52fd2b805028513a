#ifndef RUNNEL_TOOLS_CC_TESTING_H_
#define RUNNEL_TOOLS_CC_TESTING_H_

#include <random>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "tools/cc/common.h"

#endif  // RUNNEL_TOOLS_CC_TESTING_H_
