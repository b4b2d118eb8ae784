// Takes the place of <cuda/pipeline>.
#ifndef HIPGEN_STD_PIPELINE_H
#define HIPGEN_STD_PIPELINE_H

#include "barrier.h"

#if defined(__cplusplus) && defined(HIPGEN_ON_NVIDIA)

#include <cuda/pipeline>

#elif defined(__cplusplus)

namespace hipgen {

template <hipgen_extensions::thread_scope Scope>
struct pipeline_stage {
  hipgen_extensions::barrier<Scope> produced, consumed;
};

// A thread's place in the ring of stages. Each round is one phase of a stage's barriers.
struct pipeline_position {
  unsigned stage;
  bool parity;

  HIPGEN_EVERYWHERE void advance(unsigned stages) {
    if (++stage == stages) stage = 0, parity = !parity;
  }
};

}  // namespace hipgen

namespace hipgen_extensions {

enum class pipeline_role { producer, consumer };

template <thread_scope Scope, ::std::uint8_t Stages>
struct pipeline_shared_state {
  ::hipgen::pipeline_stage<Scope> hipgen_stages[Stages];
  atomic<unsigned, Scope> hipgen_members;
};

template <thread_scope Scope>
class pipeline {
 public:
  // Not part of CUDA's interface. Every thread of the group constructs its own.
  template <class Group, ::std::uint8_t Stages>
  HIPGEN_EVERYWHERE pipeline(const Group& group, pipeline_shared_state<Scope, Stages>* state,
                             unsigned producers, unsigned consumers)
      : stages_(state->hipgen_stages), members_(&state->hipgen_members), count_(Stages) {
    if (group.thread_rank() == 0) {
      for (auto& stage : state->hipgen_stages) {
        init(&stage.produced, producers);
        init(&stage.consumed, consumers);
      }
      members_->store(unsigned(group.size()), memory_order_relaxed);
    }
    group.sync();
  }

  HIPGEN_EVERYWHERE pipeline(pipeline&& other)
      : stages_(other.stages_),
        members_(other.members_),
        count_(other.count_),
        head_(other.head_),
        tail_(other.tail_) {
    other.members_ = nullptr;
  }

  HIPGEN_EVERYWHERE ~pipeline() { quit(); }

  // True in the last thread to leave, which may then reuse the shared state.
  HIPGEN_EVERYWHERE bool quit() {
    const bool is_last = members_ && members_->fetch_sub(1, memory_order_acq_rel) == 1;
    members_ = nullptr;
    return is_last;
  }

  // A stage is free once the round before has been consumed.
  HIPGEN_EVERYWHERE void producer_acquire() { stages_[head_.stage].consumed.wait_parity(!head_.parity); }

  HIPGEN_EVERYWHERE void producer_commit() {
    stages_[head_.stage].produced.arrive();
    head_.advance(count_);
  }

  HIPGEN_EVERYWHERE void consumer_wait() { stages_[tail_.stage].produced.wait_parity(tail_.parity); }

  HIPGEN_EVERYWHERE void consumer_release() {
    stages_[tail_.stage].consumed.arrive();
    tail_.advance(count_);
  }

 private:
  ::hipgen::pipeline_stage<Scope>* stages_;
  atomic<unsigned, Scope>* members_;
  unsigned count_;
  ::hipgen::pipeline_position head_ = {}, tail_ = {};
};

// Copies are made at once, so a thread that has no partners has nothing to wait for.
template <>
class pipeline<thread_scope_thread> {
 public:
  HIPGEN_EVERYWHERE bool quit() { return true; }
  HIPGEN_EVERYWHERE void producer_acquire() {}
  HIPGEN_EVERYWHERE void producer_commit() {}
  HIPGEN_EVERYWHERE void consumer_wait() {}
  HIPGEN_EVERYWHERE void consumer_release() {}
};

HIPGEN_EVERYWHERE pipeline<thread_scope_thread> make_pipeline() { return {}; }

template < ::std::uint8_t Pending>
HIPGEN_EVERYWHERE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>&) {}

template <thread_scope Scope>
HIPGEN_EVERYWHERE void pipeline_producer_commit(pipeline<thread_scope_thread>&, barrier<Scope>&) {}

template <class Group, thread_scope Scope, ::std::uint8_t Stages>
HIPGEN_EVERYWHERE pipeline<Scope> make_pipeline(const Group& group,
                                                pipeline_shared_state<Scope, Stages>* state) {
  return {group, state, unsigned(group.size()), unsigned(group.size())};
}

template <class Group, thread_scope Scope, ::std::uint8_t Stages>
HIPGEN_EVERYWHERE pipeline<Scope> make_pipeline(const Group& group,
                                                pipeline_shared_state<Scope, Stages>* state,
                                                ::std::size_t producers) {
  return {group, state, unsigned(producers), unsigned(group.size() - producers)};
}

template <class Group, thread_scope Scope, ::std::uint8_t Stages>
HIPGEN_EVERYWHERE pipeline<Scope> make_pipeline(const Group& group,
                                                pipeline_shared_state<Scope, Stages>* state,
                                                pipeline_role role) {
  auto& producers = state->hipgen_members;
  if (group.thread_rank() == 0) producers.store(0, memory_order_relaxed);
  group.sync();
  producers.fetch_add(role == pipeline_role::producer, memory_order_relaxed);
  group.sync();
  // Only the first thread uses the count, and it is the one that overwrites it.
  return make_pipeline(group, state, group.thread_rank() == 0 ? producers.load(memory_order_relaxed) : 0u);
}

template <class Size, thread_scope Scope>
HIPGEN_EVERYWHERE async_contract_fulfillment memcpy_async(void* to, const void* from, Size size,
                                                          pipeline<Scope>&) {
  return ::hipgen::copy_together(0, 1, to, from, size);
}

template <class Group, class Size, thread_scope Scope>
HIPGEN_EVERYWHERE async_contract_fulfillment memcpy_async(const Group& group, void* to, const void* from,
                                                          Size size, pipeline<Scope>&) {
  return ::hipgen::copy_together(group.thread_rank(), group.size(), to, from, size);
}

}  // namespace hipgen_extensions

#endif
#endif
