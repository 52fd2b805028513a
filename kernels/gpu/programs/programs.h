#ifndef RUNNEL_KERNELS_GPU_PROGRAMS_PROGRAMS_H_
#define RUNNEL_KERNELS_GPU_PROGRAMS_PROGRAMS_H_

#include "kernels/gpu/programs/batch_norm.h"
#include "kernels/gpu/programs/cast.h"
#include "kernels/gpu/programs/contraction.h"
#include "kernels/gpu/programs/elementwise.h"
#include "kernels/gpu/programs/guard.h"
#include "kernels/gpu/programs/image.h"
#include "kernels/gpu/programs/indexing.h"
#include "kernels/gpu/programs/move.h"
#include "kernels/gpu/programs/reduce.h"
#include "kernels/gpu/programs/type_list.h"

namespace runnel::gpu {

// Every program that the GPU can run. A program is a struct of arguments, whose call operator does
// the work of one thread, or of one team, and compiles for the host too. Each member takes a
// multiple of eight bytes, because launches are compared by their bytes and padding would differ.
using Programs =
    Joined<Units::Each<Move>, Units::Each<MoveSlabs>, Units::Each<Select>, Units::Each<Gather>,
           Units::Each<ReplaceSlices>, Units::Each<OneHot>, Units::Each<Band>,
           Units::Each<ResizeNearest>, Units::Each<Patches>, NumbersAndBool::Each<Unary>,
           NumbersAndBool::Each<Binary>, NumbersAndBool::Each<Reduce>,
           NumbersAndBool::Each<ArgExtreme>, Numbers::Each<Clip>, Numbers::Each<Range>,
           Numbers::Each<Scan>, Numbers::Each<CombineSlices>, Numbers::Each<ResizeBilinear>,
           Numbers::Each<Product>, Floats::Each<Softmax>, Floats::Each<Pool>,
           Floats::Each<DirectConvolution>, Floats::Each<SumPatches>,
           Floats::Each<SumSlicesInOrder>,
           TypeList<Cast, CheckTuples, FindLastUpdates, FinishInPlace, Moments, Normalize,
                    StoreGuardTest>>;

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_PROGRAMS_PROGRAMS_H_
