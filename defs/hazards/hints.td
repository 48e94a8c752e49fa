// What `s_clause` and `s_delay_alu` are placed by. They affect only speed.

#ifndef GCN_TD
include "hazards/operands.td"
#endif

def ClauseLoads  : AllOf<[SinceGfx10, AnyOf<[Smem, Vmem]>, MayLoad, NoneOf<[MayStore]>]>;
def ClauseStores : AllOf<[SinceGfx11, Vmem, MayStore]>;
def JoinsClauses : Group<Except<AnyOf<[ClauseLoads, ClauseStores]>, [SideEffects, AllOf<[Gfx101, Image]>]>,
    "May be in an `s_clause` with others of its kind.">;

def LongestClause : Figure<32, "The most instructions in a clause.">;
def ValuLatency   : Figure<5, "Cycles from the issue of an ordinary vector instruction to a use of its result.">;
def TransLatency  : Figure<10, "The same for a transcendental, a 32-bit integer multiplication and a matrix instruction.">;
def SaluLatency   : Figure<2, "The same for a scalar instruction.">;
def VgprBanks     : Figure<4, "The banks of VGPRs. The halves of a VOPD pair must read matching sources from different ones.">;
