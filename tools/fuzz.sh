#!/bin/sh
# Fuzzes the parser of DAG text under the address and undefined-behaviour sanitizers. Needs clang.
#
#   tools/fuzz.sh [SECONDS]
#
# An input that fails is saved in the current folder, as crash-*.
set -eu
src=$(dirname "$0")/../src
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

graph=$src/core/graph
"${CXX:-clang++}" -std=c++17 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
  -D_GLIBCXX_ASSERTIONS -I"$src" -o "$work/fuzz" "$(dirname "$0")/fuzz-parser.cpp" \
  "$graph"/text/*.cpp "$graph"/explanation.cpp "$graph"/mixed_graph.cpp "$graph"/paths.cpp \
  "$graph"/relatives.cpp "$graph"/separation.cpp "$graph"/separators.cpp \
  "$src"/core/support/control.cpp "$src"/core/support/parallel.cpp

mkdir "$work/corpus"
cat >"$work/corpus/dagitty" <<'TEXT'
strict dag "g" { bb="0,0,1,1" "a \"b\\" [exposure,pos="1,-2",label=x] # comment
c-d [latent=false; s] a -> {b, {c -> d}} <- e [beta=-1e+3] /* note */ f <-> b }
TEXT
cat >"$work/corpus/dot" <<'TEXT'
digraph { node [shape=box]; subgraph s { a -> b [dir=both] } c [label="&amp;\\\n",pos="1,2!"] }
TEXT
cat >"$work/corpus/scopes" <<'TEXT'
strict digraph { edge [dir=both, arrowtail=none] a:p:n, -1 -> subgraph s { node [observed=no] "b\
c" + "d" } <<b>e</b>> -> subgraph s { f [name=g, x=NaN, label="\N"] } [type="<->"] }
TEXT
printf '\357\273\277\342\200\234a\342\200\235\342\206\222\350\246\226\343\200\200<-c\r\n' >"$work/corpus/wide"

"$work/fuzz" -max_total_time="${1:-60}" -max_len=1024 -timeout=5 -verbosity=0 -print_funcs=0 \
  -print_final_stats=1  "$work/corpus"
