// Hand-written HIP, which takes the place of convolution_cudnn.cc on ROCm.
#include <miopen/miopen.h>

#include "convolution/convolution.h"
#include "convolution/resources_gpu.h"

namespace convolution {
namespace {

void Check(miopenStatus_t status) {
  if (status != miopenStatusSuccess) throw std::runtime_error(miopenGetErrorString(status));
}

// A tensor in GPU memory, with its shape.
struct Operand {
  Operand(const Tensor& values, int n, int c, int h, int w) : data(values) {
    Check(miopenCreateTensorDescriptor(&shape.handle));
    Check(miopenSet4dTensorDescriptor(shape, miopenFloat, n, c, h, w));
  }

  Owned<miopenTensorDescriptor_t, miopenDestroyTensorDescriptor> shape;
  DeviceBuffer data;
};

#if CONVOLUTION_HAS_FIND_2

// Times the kernels that apply, and runs the fastest.
GpuResult Run(miopenHandle_t miopen, miopenConvolutionDescriptor_t operation, const Operand& x,
              const Operand& w, const Operand& y) {
  Owned<miopenProblem_t, miopenDestroyProblem> problem;
  Check(miopenCreateConvProblem(&problem.handle, operation, miopenProblemDirectionForward));
  Check(miopenSetProblemTensorDescriptor(problem, miopenTensorConvolutionX, x.shape));
  Check(miopenSetProblemTensorDescriptor(problem, miopenTensorConvolutionW, w.shape));
  Check(miopenSetProblemTensorDescriptor(problem, miopenTensorConvolutionY, y.shape));

  Owned<miopenSolution_t, miopenDestroySolution> fastest;
  std::size_t count = 0, workspace_bytes = 0;
  Check(miopenFindSolutions(miopen, problem, nullptr, &fastest.handle, &count, 1));
  Check(count > 0 ? miopenStatusSuccess : miopenStatusUnsupportedOp);
  Check(miopenGetSolutionWorkspaceSize(fastest, &workspace_bytes));

  const DeviceBuffer workspace(workspace_bytes);
  const miopenTensorArgument_t arguments[] = {{miopenTensorConvolutionX, nullptr, x.data},
                                              {miopenTensorConvolutionW, nullptr, w.data},
                                              {miopenTensorConvolutionY, nullptr, y.data}};
  Check(miopenRunSolution(miopen, fastest, 3, arguments, workspace, workspace_bytes));
  return {y.data.ToHost(), "MIOpen Find 2.0", workspace_bytes};
}

#else

// Runs the kernel that MIOpen's database or heuristic ranks first, without timing any.
GpuResult Run(miopenHandle_t miopen, miopenConvolutionDescriptor_t operation, const Operand& x,
              const Operand& w, const Operand& y) {
  miopenConvSolution_t best;
  std::size_t count = 0, workspace_bytes = 0;
  Check(miopenConvolutionForwardGetSolution(miopen, w.shape, x.shape, operation, y.shape, 1, &count, &best));
  Check(count > 0 ? miopenStatusSuccess : miopenStatusUnsupportedOp);
  Check(miopenConvolutionForwardGetSolutionWorkspaceSize(miopen, w.shape, x.shape, operation, y.shape,
                                                         best.solution_id, &workspace_bytes));

  const DeviceBuffer workspace(workspace_bytes);
  Check(miopenConvolutionForwardImmediate(miopen, w.shape, w.data, x.shape, x.data, operation, y.shape, y.data,
                                          workspace, workspace_bytes, best.solution_id));
  return {y.data.ToHost(), "MIOpen immediate mode", workspace_bytes};
}

#endif

}  // namespace

GpuResult ConvolveOnGpu(const Problem& p, const Tensor& input, const Tensor& weights) {
  Owned<miopenHandle_t, miopenDestroy> miopen;
  Check(miopenCreate(&miopen.handle));
  Owned<miopenConvolutionDescriptor_t, miopenDestroyConvolutionDescriptor> operation;
  Check(miopenCreateConvolutionDescriptor(&operation.handle));
  Check(miopenInitConvolutionDescriptor(operation, miopenConvolution, p.padding, p.padding, p.stride, p.stride,
                                        1, 1));

  const Operand x(input, p.batch, p.channels, p.height, p.width);
  const Operand w(weights, p.filters, p.channels, p.filter_size, p.filter_size);
  const Operand y(Tensor(p.output_size()), p.batch, p.filters, p.output_height(), p.output_width());
  return Run(miopen, operation, x, w, y);
}

}  // namespace convolution
