// On ROCm, convolution_miopen.cc takes this file's place.
#include <cudnn.h>

#include "convolution/convolution.h"
#include "convolution/resources_gpu.h"

namespace convolution {
namespace {

void Check(cudnnStatus_t status) {
  if (status != CUDNN_STATUS_SUCCESS) throw std::runtime_error(cudnnGetErrorString(status));
}

struct TensorDescriptor : Owned<cudnnTensorDescriptor_t, cudnnDestroyTensorDescriptor> {
  TensorDescriptor(int n, int c, int h, int w) {
    Check(cudnnCreateTensorDescriptor(&handle));
    Check(cudnnSetTensor4dDescriptor(handle, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, n, c, h, w));
  }
};

}  // namespace

GpuResult ConvolveOnGpu(const Problem& p, const Tensor& input, const Tensor& weights) {
  Owned<cudnnHandle_t, cudnnDestroy> cudnn;
  Check(cudnnCreate(&cudnn.handle));

  const TensorDescriptor x(p.batch, p.channels, p.height, p.width);
  const TensorDescriptor y(p.batch, p.filters, p.output_height(), p.output_width());
  Owned<cudnnFilterDescriptor_t, cudnnDestroyFilterDescriptor> w;
  Check(cudnnCreateFilterDescriptor(&w.handle));
  Check(cudnnSetFilter4dDescriptor(w, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, p.filters, p.channels,
                                   p.filter_size, p.filter_size));
  Owned<cudnnConvolutionDescriptor_t, cudnnDestroyConvolutionDescriptor> operation;
  Check(cudnnCreateConvolutionDescriptor(&operation.handle));
  Check(cudnnSetConvolution2dDescriptor(operation, p.padding, p.padding, p.stride, p.stride, 1, 1,
                                        CUDNN_CROSS_CORRELATION, CUDNN_DATA_FLOAT));
  // By default, tensor cores may round the inputs to ten bits.
  Check(cudnnSetConvolutionMathType(operation, CUDNN_FMA_MATH));

  cudnnConvolutionFwdAlgoPerf_t fastest;
  int count = 0;
  Check(cudnnFindConvolutionForwardAlgorithm(cudnn, x, w, operation, y, 1, &count, &fastest));
  Check(count > 0 ? fastest.status : CUDNN_STATUS_NOT_SUPPORTED);
  std::size_t workspace_bytes = 0;
  Check(cudnnGetConvolutionForwardWorkspaceSize(cudnn, x, w, operation, y, fastest.algo, &workspace_bytes));

  const DeviceBuffer x_data(input), w_data(weights), y_data(p.output_size() * sizeof(float));
  const DeviceBuffer workspace(workspace_bytes);
  const float one = 1, zero = 0;
  Check(cudnnConvolutionForward(cudnn, &one, x, x_data, w, w_data, operation, fastest.algo, workspace,
                                workspace_bytes, &zero, y, y_data));
  return {y_data.ToHost(), "cuDNN algorithm " + std::to_string(fastest.algo), workspace_bytes};
}

}  // namespace convolution
