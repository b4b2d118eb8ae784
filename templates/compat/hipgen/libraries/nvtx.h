/* Takes the place of NVTX's C headers. ROCTX has marks and ranges with a text; colours, categories,
   payloads, domains and the names of threads and streams are accepted and dropped. For C and C++. */
#ifndef HIPGEN_NVTX_H
#define HIPGEN_NVTX_H

#include <roctracer/roctx.h>
#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
/* A registered string is a copy of its text. */
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN = 0,
  NVTX_MESSAGE_TYPE_ASCII = 1,
  NVTX_MESSAGE_TYPE_REGISTERED = 3
} nvtxMessageType_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

static __inline__ const char* hipgen_nvtx_text(const nvtxEventAttributes_t* event) {
  if (event->messageType == NVTX_MESSAGE_TYPE_REGISTERED) return (const char*)event->message.registered;
  return event->messageType == NVTX_MESSAGE_TYPE_ASCII ? event->message.ascii : "";
}

static __inline__ void nvtxMarkEx(const nvtxEventAttributes_t* event) { roctxMarkA(hipgen_nvtx_text(event)); }
static __inline__ int nvtxRangePushEx(const nvtxEventAttributes_t* event) {
  return roctxRangePushA(hipgen_nvtx_text(event));
}
static __inline__ roctx_range_id_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) {
  return roctxRangeStartA(hipgen_nvtx_text(event));
}

static __inline__ nvtxDomainHandle_t nvtxDomainCreateA(const char* name) {
  (void)name;
  return NULL;
}

#define nvtxDomainMarkEx(domain, event) ((void)(domain), nvtxMarkEx(event))
#define nvtxDomainRangePushEx(domain, event) ((void)(domain), nvtxRangePushEx(event))
#define nvtxDomainRangePop(domain) ((void)(domain), roctxRangePop())
#define nvtxDomainRangeStartEx(domain, event) ((void)(domain), nvtxRangeStartEx(event))
#define nvtxDomainRangeEnd(domain, range) ((void)(domain), roctxRangeStop(range))
#define nvtxDomainRegisterStringA(domain, text) ((void)(domain), (nvtxStringHandle_t)__builtin_strdup(text))
#define nvtxDomainDestroy(domain) ((void)(domain))
#define nvtxInitialize(reserved) ((void)(reserved))

#define HIPGEN_NVTX_NAME(what, name) ((void)(what), (void)(name))
#define nvtxDomainNameCategoryA(domain, category, name) ((void)(domain), HIPGEN_NVTX_NAME(category, name))
#define nvtxNameCategoryA HIPGEN_NVTX_NAME
#define nvtxNameOsThread HIPGEN_NVTX_NAME
#define nvtxNameOsThreadA HIPGEN_NVTX_NAME
#define nvtxNameCudaDeviceA HIPGEN_NVTX_NAME
#define nvtxNameCudaEventA HIPGEN_NVTX_NAME
#define nvtxNameCudaStreamA HIPGEN_NVTX_NAME
#define nvtxNameCuContextA HIPGEN_NVTX_NAME
#define nvtxNameCuDeviceA HIPGEN_NVTX_NAME
#define nvtxNameCuEventA HIPGEN_NVTX_NAME
#define nvtxNameCuStreamA HIPGEN_NVTX_NAME

#endif
