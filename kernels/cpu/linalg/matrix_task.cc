#include "kernels/cpu/linalg/matrix_task.h"

#include <algorithm>
#include <complex>
#include <memory>
#include <type_traits>
#include <vector>

#include "framework/base/errors.h"
#include "framework/graph/graph.h"
#include "framework/ops/linalg/matrix_batch.h"
#include "framework/ops/typed_compositions.h"

namespace runnel {
namespace {

template <typename To, typename From>
To Convert(From x) {
  if constexpr (std::is_arithmetic_v<To>) {
    return static_cast<To>(std::real(x));
  } else {
    return To(std::real(x), std::imag(x));
  }
}

class MatrixKernel final : public Kernel {
 public:
  MatrixKernel(MatrixFunction function, Work work)
      : Kernel(Outputs::kAllocated), function_(function), work_(work) {}

  absl::Status Run(KernelContext& c) const override {
    int64_t results = 0;
    for (int i = 0; i < c.num_outputs(); ++i) results += c.output(i).size();
    if (results == 0) return absl::OkStatus();
    const Tensor& first = c.input(0);
    const int64_t passes =
        work_ == Work::kLinear ? 1 : std::min(first.dim(first.rank() - 2), first.shape().back());
    const int64_t count = c.plan<MatrixBatch>().count;
    const double nanoseconds =
        300 * static_cast<double>(count) +
        static_cast<double>(first.size() + results) * static_cast<double>(passes + 4);
    std::vector<absl::Status> outcomes(c.workers().size());
    ParallelTasks(c.workers(), count, nanoseconds, [&](int64_t index, int worker) {
      MatrixTask task(c, index);
      if (outcomes[worker].ok()) outcomes[worker] = function_(task);
    });
    for (const absl::Status& outcome : outcomes) RETURN_IF_ERROR(outcome);
    return absl::OkStatus();
  }

 private:
  MatrixFunction function_;
  Work work_;
};

}  // namespace

double MatrixTask::epsilon() const {
  return PartType(c_.input(0).dtype()) == DataType::kFloat32
             ? std::numeric_limits<float>::epsilon()
             : std::numeric_limits<double>::epsilon();
}

template <typename T>
Matrix<T> MatrixTask::Read(int input) const {
  const Tensor& tensor = c_.input(input);
  const auto& batch = c_.plan<MatrixBatch>();
  const bool is_shared = tensor.shape().Elements(0, tensor.rank() - 2) != batch.count;
  const int64_t source = is_shared ? batch.sources.OffsetOf(input, index_) : index_;
  Matrix<T> matrix(tensor.dim(tensor.rank() - 2), tensor.shape().back());
  if (matrix.size() == 0) return matrix;
  VisitType<float, double, Complex64, Complex128>(tensor.dtype(), [&]<typename Stored>() {
    const Stored* from = tensor.data<Stored>() + source * matrix.size();
    for (int64_t i = 0; i < matrix.rows(); ++i) {
      for (int64_t j = 0; j < matrix.cols(); ++j) matrix(i, j) = Convert<T>(*from++);
    }
  });
  return matrix;
}

template <typename T>
Matrix<T> MatrixTask::ReadCoefficients() const {
  if (flag("adjoint")) return Read<T>(0).adjoint();
  return Read<T>(0);
}

template <typename T>
void MatrixTask::Write(int output, const Matrix<T>& value) {
  if (value.size() == 0) return;
  Tensor& tensor = c_.output(output);
  VisitType<float, double, Complex64, Complex128, int32_t, int64_t>(
      tensor.dtype(), [&]<typename Stored>() {
        Stored* to = tensor.data<Stored>() + index_ * value.size();
        for (int64_t i = 0; i < value.rows(); ++i) {
          for (int64_t j = 0; j < value.cols(); ++j) *to++ = Convert<Stored>(value(i, j));
        }
      });
}

void MatrixTask::WriteNans() {
  for (int i = 0; i < c_.num_outputs(); ++i) {
    const int64_t share = c_.output(i).size() / c_.plan<MatrixBatch>().count;
    Write<double>(i, Matrix<double>::Constant(share, 1, std::numeric_limits<double>::quiet_NaN()));
  }
}

template Matrix<double> MatrixTask::Read(int) const;
template Matrix<Complex128> MatrixTask::Read(int) const;
template Matrix<double> MatrixTask::ReadCoefficients() const;
template Matrix<Complex128> MatrixTask::ReadCoefficients() const;
template void MatrixTask::Write(int, const Matrix<double>&);
template void MatrixTask::Write(int, const Matrix<Complex128>&);

void AddMatrixKernel(KernelRegistry& kernels, std::string_view op, MatrixFunction for_real,
                     MatrixFunction for_complex, Work work) {
  kernels.AddFactory(op, [=](const Node& node) -> std::unique_ptr<Kernel> {
    const MatrixFunction function =
        kComplexTypes.contains(node.input_types[0]) ? for_complex : for_real;
    return function == nullptr ? nullptr : std::make_unique<MatrixKernel>(function, work);
  });
}

}  // namespace runnel
