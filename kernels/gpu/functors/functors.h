#ifndef RUNNEL_KERNELS_GPU_FUNCTORS_FUNCTORS_H_
#define RUNNEL_KERNELS_GPU_FUNCTORS_FUNCTORS_H_

#include "kernels/gpu/functors/batch_norm.h"
#include "kernels/gpu/functors/cast.h"
#include "kernels/gpu/functors/contraction.h"
#include "kernels/gpu/functors/elementwise.h"
#include "kernels/gpu/functors/guard.h"
#include "kernels/gpu/functors/image.h"
#include "kernels/gpu/functors/indexing.h"
#include "kernels/gpu/functors/move.h"
#include "kernels/gpu/functors/reduce.h"
#include "kernels/gpu/functors/type_list.h"

namespace runnel::gpu {

// Every functor that the GPU can run. A functor is a struct of arguments, whose call operator does
// the work of one thread, or of one team, and compiles for the host too. Each member takes a
// multiple of eight bytes, because launches are compared by their bytes and padding would differ.
using Functors =
    Joined<Units::Each<Move>, Units::Each<MoveSlabs>, Units::Each<Select>, Units::Each<Gather>,
           Units::Each<ReplaceSlices>, Units::Each<OneHot>, Units::Each<Band>,
           Units::Each<ResizeNearest>, Units::Each<Patches>, NumbersAndBool::Each<Unary>,
           NumbersAndBool::Each<Binary>, NumbersAndBool::Each<Reduce>,
           NumbersAndBool::Each<ArgExtreme>, Numbers::Each<Clip>, Numbers::Each<Range>,
           Numbers::Each<Scan>, Numbers::Each<CombineSlices>, Numbers::Each<ResizeBilinear>,
           Numbers::Each<SmallMatMul>, Floats::Each<Softmax>, Floats::Each<Pool>,
           Floats::Each<DirectConvolution>, Floats::Each<SumPatches>,
           Floats::Each<SumSlicesInOrder>,
           TypeList<Cast, CheckTuples, FindLastUpdates, FinishInPlace, Moments, Normalize,
                    StoreGuardTest>>;

}  // namespace runnel::gpu

#endif  // RUNNEL_KERNELS_GPU_FUNCTORS_FUNCTORS_H_
