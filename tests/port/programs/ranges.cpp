// Exits 0 if each range was closed: a pop gives the depth of the range that it ends.
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtCudaRt.h>
#include <nvtx3/nvtx3.hpp>

#include <string>

struct solver { static constexpr char const* name{"solver"}; };
struct step { static constexpr char const* message{"step"}; };

int main() {
  NVTX3_FUNC_RANGE();
  nvtxEventAttributes_t event = {0};
  event.version = NVTX_VERSION;
  event.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
  event.colorType = NVTX_COLOR_ARGB;
  event.color = 0xff00ff00;
  event.messageType = NVTX_MESSAGE_TYPE_ASCII;
  event.message.ascii = "outer";
  const nvtxDomainHandle_t domain = nvtxDomainCreateA("mine");
  nvtxNameCudaStreamA(nullptr, "default");
  nvtxRangePushEx(&event);
  event.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  event.message.registered = nvtxDomainRegisterStringA(domain, "inner");
  nvtxDomainRangePushEx(domain, &event);
  nvtxDomainRangePop(domain);
  nvtxRangeEnd(nvtxRangeStartA("apart"));
  {
    const nvtx3::scoped_range plain{"plain"}, coloured{nvtx3::rgb{0, 0, 255}, std::string("coloured")};
    const nvtx3::scoped_range_in<solver> named{nvtx3::registered_string_in<solver>::get<step>(), nvtx3::payload{1}};
    nvtx3::mark("here");
    nvtx3::end_range(nvtx3::start_range("apart"));
  }
  return nvtxRangePop() != 1;
}
