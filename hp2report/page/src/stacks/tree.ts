// The tree of stacks weighed by one metric, and its layout as a flame graph.
import type { Numbers, Stacks } from "../data/schema";

/** Narrower frames, as a share of the width, are left out until a zoom widens them. */
const NARROWEST = 0.002;
const MOST_FRAMES = 5000;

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
  }

  total(stack: number): number {
    return this.totals[stack] ?? 0;
  }

  /** The callers of `root` at full width, then it and its callees, level by level, widest first. */
  layOut(root: number): Frame[] {
    const path = [];
    for (let stack = root; stack >= 0; stack = this.stacks.parent[stack] ?? -1) path.push(stack);
    const shown = path.slice(0, MOST_FRAMES / 2).reverse();
    const frames = shown.map((stack, depth) => ({ stack, depth, left: 0, width: 1 }));
    for (let next = frames.length - 1; frames.length < MOST_FRAMES; next++) {
      const parent = frames[next];
      if (!parent) break;
      const children = this.children.get(parent.stack) ?? [];
      let { left } = parent;
      for (const stack of children.sort((a, b) => this.total(b) - this.total(a))) {
        const width = this.total(stack) / this.total(root);
        if (width < NARROWEST) break;
        frames.push({ stack, depth: parent.depth + 1, left, width });
        left += width;
      }
    }
    return frames;
  }
}

export interface Frame {
  stack: number;
  depth: number;
  /** As shares of the graph's width. */
  left: number;
  width: number;
}
