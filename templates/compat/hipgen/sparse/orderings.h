// Orders of a sparse matrix's rows and columns in which its factors stay sparse.
#ifndef HIPGEN_SPARSE_ORDERINGS_H
#define HIPGEN_SPARSE_ORDERINGS_H

#include <algorithm>
#include <iterator>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

namespace hipgen {
namespace sparse {

// For each node, its neighbours in rising order.
using graph = std::vector<std::vector<int>>;

// The reverse Cuthill-McKee order, which keeps the entries near the diagonal.
inline std::vector<int> narrow_band(const graph& neighbours) {
  const auto by_degree = [&](int a, int b) { return neighbours[a].size() < neighbours[b].size(); };
  std::vector<int> order, starts(neighbours.size());
  std::vector<bool> is_placed(neighbours.size());
  const auto place = [&](int node) {
    if (!is_placed[node]) is_placed[node] = true, order.push_back(node);
  };
  std::iota(starts.begin(), starts.end(), 0);
  std::stable_sort(starts.begin(), starts.end(), by_degree);
  for (int start : starts) {
    size_t next = order.size();
    for (place(start); next < order.size(); ++next) {
      const size_t first = order.size();
      for (int other : neighbours[order[next]]) place(other);
      std::stable_sort(order.begin() + first, order.end(), by_degree);
    }
  }
  return {order.rbegin(), order.rend()};
}

// Each step eliminates a node with the fewest neighbours, which makes those neighbours of each other.
inline std::vector<int> minimum_degree(graph neighbours) {
  std::set<std::pair<size_t, int>> waiting;
  for (size_t node = 0; node < neighbours.size(); ++node) waiting.emplace(neighbours[node].size(), int(node));
  std::vector<int> order;
  while (!waiting.empty()) {
    const int node = waiting.begin()->second;
    const std::vector<int> clique = std::move(neighbours[node]);
    waiting.erase(waiting.begin());
    order.push_back(node);
    for (int other : clique) {
      std::vector<int> joined, &own = neighbours[other];
      std::set_union(own.begin(), own.end(), clique.begin(), clique.end(), std::back_inserter(joined));
      const auto is_gone = [&](int each) { return each == node || each == other; };
      joined.erase(std::remove_if(joined.begin(), joined.end(), is_gone), joined.end());
      waiting.erase({own.size(), other});
      waiting.emplace(joined.size(), other);
      own.swap(joined);
    }
  }
  return order;
}

inline std::vector<int> inverse(const int* order, int size) {
  std::vector<int> places(size);
  for (int place = 0; place < size; ++place) places[order[place]] = place;
  return places;
}

}  // namespace sparse
}  // namespace hipgen

#endif
