#include "core/numeric/product.h"

#ifdef __x86_64__
#include <dnnl.h>
#include <omp.h>
#endif

#include <algorithm>
#include <cassert>
#include <csignal>
#include <new>
#include <optional>

#include "core/numeric/eigen.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Large enough that packing `b` again for each block costs little.
constexpr int kBlockRows = 192;

#ifdef __x86_64__

/// For sums longer than this, oneDNN's kernels move the stack pointer into a buffer on the heap.
constexpr int kLongestSumOnTheStack = 2048;

/// A signal's handler would then write below that buffer, so signals wait or go to another thread.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous_);
  }
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

 private:
  sigset_t previous_{};
};

/// oneDNN would otherwise start threads of its own, and split the sums by their number. The count
/// is put back because the thread may belong to a program that uses OpenMP itself.
class OneOpenMpThread {
 public:
  OneOpenMpThread() { omp_set_num_threads(1); }
  ~OneOpenMpThread() { omp_set_num_threads(previous_); }

 private:
  int previous_ = omp_get_max_threads();
};

void sgemm(const Operand& a, const Operand& b, float* out, float scale, float keep) {
  const OneOpenMpThread alone;
  std::optional<SignalsBlocked> blocked;
  if (a.cols > kLongestSumOnTheStack) blocked.emplace();
  const dnnl_status_t status =
      dnnl_sgemm(a.transposed ? 'T' : 'N', b.transposed ? 'T' : 'N', a.rows, b.cols, a.cols, scale,
                 a.data, a.stride, b.data, b.stride, keep, out, b.cols);
  if (status == dnnl_out_of_memory) throw std::bad_alloc();
  assert(status == dnnl_success);
}

#else

/// Calls `use` with the operand as an Eigen matrix, whose type depends on the transposition.
void with_eigen_view(const Operand& a, const auto& use) {
  using Stride = Eigen::OuterStride<>;
  if (a.transposed) {
    use(Eigen::Map<const Eigen::MatrixXf, 0, Stride>(a.data, a.rows, a.cols, Stride(a.stride)));
  } else {
    use(Eigen::Map<const RowMajor, 0, Stride>(a.data, a.rows, a.cols, Stride(a.stride)));
  }
}

// oneDNN's sgemm is tuned for x86-64 alone. Every 64-bit ARM CPU has NEON, so Eigen's blocked
// kernel uses it with no architecture flags.
void sgemm(const Operand& a, const Operand& b, float* out, float scale, float keep) {
  Eigen::Map<RowMajor> result(out, a.rows, b.cols);
  if (keep == 0) {
    result.setZero();
  } else if (keep != 1) {
    result *= keep;
  }
  with_eigen_view(a, [&](const auto& left) {
    with_eigen_view(b, [&](const auto& right) { result.noalias() += scale * left * right; });
  });
}

#endif

}  // namespace

Operand Operand::row_range(int first, int count) const {
  Operand part = *this;
  part.data += static_cast<std::size_t>(first) * (transposed ? 1 : stride);
  part.rows = count;
  return part;
}

Operand transpose(Operand a) {
  std::swap(a.rows, a.cols);
  a.transposed = !a.transposed;
  return a;
}

void multiply(Operand a, Operand b, Matrix& out, float scale, float keep) {
  assert(a.cols == b.rows && out.rows() == a.rows && out.cols() == b.cols);
  if (out.empty()) return;
  if (a.cols == 0) return keep == 0 ? out.fill(0) : patchscope::scale(out.values(), keep);
  if (a.rows <= kBlockRows) return sgemm(a, b, out.data(), scale, keep);
  const int blocks = (a.rows + kBlockRows - 1) / kBlockRows;
  const int rows = (a.rows + blocks - 1) / blocks;
  parallel_for((a.rows + rows - 1) / rows, [&](int block, int /*worker*/) {
    const int first = block * rows;
    sgemm(a.row_range(first, std::min(rows, a.rows - first)), b, &out(first, 0), scale, keep);
  });
}

Matrix product(Operand a, Operand b) {
  Matrix out(a.rows, b.cols);
  multiply(a, b, out);
  return out;
}

}  // namespace patchscope
