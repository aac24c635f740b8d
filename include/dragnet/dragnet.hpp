// The closure runtime. Define DRAGNET_NO_SHORT_NAMES to have only the DRAGNET_ macros.
#pragma once

#include "dragnet/array.hpp"
#include "dragnet/cost_centre.hpp"
#include "dragnet/frames.hpp"
#include "dragnet/function.hpp"
#include "dragnet/lazy.hpp"
#include "dragnet/list.hpp"
#include "dragnet/map.hpp"
#include "dragnet/match.hpp"
#include "dragnet/mutable.hpp"
#include "dragnet/parallel.hpp"
#include "dragnet/profile.hpp"
#include "dragnet/ref.hpp"
#include "dragnet/run.hpp"
#include "dragnet/snapshot.hpp"

#ifndef DRAGNET_NO_SHORT_NAMES
#define ARRAY DRAGNET_ARRAY
#define CAF DRAGNET_CAF
#define CATCH DRAGNET_CATCH
#define FIX DRAGNET_FIX
#define FUN DRAGNET_FUN
#define FUNCTION_FRAME DRAGNET_FUNCTION_FRAME
#define FUTURE DRAGNET_FUTURE
#define LAZY DRAGNET_LAZY
#define MUT_ARRAY DRAGNET_MUT_ARRAY
#define MUT_VAR DRAGNET_MUT_VAR
#define NEW DRAGNET_NEW
#define PAR_CONJ DRAGNET_PAR_CONJ
#define PARTIAL DRAGNET_PARTIAL
#define RETURN_FRAME DRAGNET_RETURN_FRAME
#define SCC DRAGNET_SCC
#define SCC_AGAIN DRAGNET_SCC_AGAIN
#define TEXT DRAGNET_TEXT
#endif
