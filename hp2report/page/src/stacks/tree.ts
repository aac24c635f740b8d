// The tree of stacks weighed by one metric, and its layout as a flame graph.
import type { Numbers, Stacks } from "../data/schema";

/** Narrower frames, as a share of the width, are left out until a zoom widens them. */
const NARROWEST = 0.002;
const MOST_FRAMES = 5000;
const SHORTEST_FOLD = 4;

/** Each stack's amount with those of all its callees. */
export function inherited({ parent }: Stacks, own: Numbers): Numbers {
  const totals = own.slice();
  for (let stack = totals.length - 1; stack > 0; stack--) {
    const above = parent[stack] ?? 0;
    totals[above] = (totals[above] ?? 0) + (totals[stack] ?? 0);
  }
  return totals;
}

export class Tree {
  readonly totals: Numbers;
  private readonly children = new Map<number, number[]>();

  constructor(
    readonly stacks: Stacks,
    readonly own: Numbers,
  ) {
    this.totals = inherited(stacks, own);
    stacks.parent.forEach((parent, stack) => {
      if (parent < 0 || this.total(stack) <= 0) return;
      const siblings = this.children.get(parent);
      if (siblings) siblings.push(stack);
      else this.children.set(parent, [stack]);
    });
    for (const siblings of this.children.values())
      siblings.sort((a, b) => this.total(b) - this.total(a));
  }

  total(stack: number): number {
    return this.totals[stack] ?? 0;
  }

  /** The callers of `root` at full width, then it and its callees, level by level, widest first. */
  layOut(root: number): Frame[] {
    const path = [];
    for (let stack = root; stack >= 0; stack = this.stacks.parent[stack] ?? -1) path.push(stack);
    const shown = path.slice(0, MOST_FRAMES / 2).reverse();
    const frames = shown.map((stack, depth): Frame => ({
      stack,
      folded: [],
      above: shown[depth - 1],
      depth,
      left: 0,
      width: 1,
    }));
    for (let next = frames.length - 1; frames.length < MOST_FRAMES; next++) {
      const parent = frames[next];
      if (!parent) break;
      let { left } = parent;
      for (const child of this.children.get(parent.stack) ?? []) {
        const width = this.total(child) / this.total(root);
        if (width < NARROWEST) break;
        const folded = this.chainFrom(child, NARROWEST * this.total(root));
        const stack = folded.pop() ?? child;
        frames.push({ stack, folded, above: parent.stack, depth: parent.depth + 1, left, width });
        left += width;
      }
    }
    return frames;
  }

  /** A long run of calls that pass nearly all their weight on to the next, or else nothing. */
  private chainFrom(first: number, unseen: number): number[] {
    const least = Math.max(this.total(first) - 5 * unseen, 0.95 * this.total(first));
    const chain = [];
    for (
      let stack: number | undefined = first;
      stack !== undefined && this.total(stack) >= least;
      stack = this.children.get(stack)?.[0]
    ) {
      chain.push(stack);
    }
    return chain.length < SHORTEST_FOLD ? [] : chain;
  }
}

export interface Frame {
  stack: number;
  /** Its callers that share this frame, outermost first. */
  folded: number[];
  /** The stack of the frame above. */
  above?: number;
  depth: number;
  /** As shares of the graph's width. */
  left: number;
  width: number;
}
