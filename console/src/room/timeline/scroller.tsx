import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown } from "lucide-react";
import {
  type ReactElement,
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { Button } from "../../ui/button";
import type { FeedState, RoomFeed } from "./feed";
import { type Item, rowsOf } from "./fold";
import { Line } from "./line";

const HEADER_HEIGHT = 132;
const NEAR_END = 48;
/** The next page is asked for this far ahead of the reader. */
const LOOKAHEAD = 1500;
/** Pages that fold into nothing stop loading by themselves after this many, so a filter cannot read a whole room. */
const MOST_IDLE_PAGES = 20;

const estimate = (item: Item | undefined): number =>
  item?.kind === "row" ? 64 + Math.min(300, item.first.content.length / 5) : 32;

interface Props {
  feed: RoomFeed;
  state: FeedState;
  items: Item[];
  /** Stands above the first line, when that is the room's first. */
  intro: ReactNode;
  onJumpToLatest(): void;
  onFollowing(isFollowing: boolean): void;
}

/** Draws only the lines near the view, and keeps the reader's place as pages and live rows arrive. */
export function Scroller({ feed, state, items, intro, onJumpToLatest, onFollowing }: Props): ReactElement {
  const { target, hasOlder, hasNewer, isLoading, isLive, isStale, error } = state;
  const viewport = useRef<HTMLElement>(null);
  const [isAtEnd, setAtEnd] = useState(!target);
  const idlePages = useRef(0);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => viewport.current,
    getItemKey: useCallback((index: number) => items[index]?.key ?? index, [items]),
    estimateSize: (index) => estimate(items[index]),
    anchorTo: "end",
    followOnAppend: isLive,
    scrollEndThreshold: NEAR_END,
    paddingStart: HEADER_HEIGHT,
    paddingEnd: 14,
    overscan: 8,
  });

  const openOnTarget = useEffectEvent(() => {
    const index = target ? items.findIndex((item) => rowsOf(item).some(({ id }) => id === target)) : -1;
    if (index < 0) virtualizer.scrollToEnd();
    else virtualizer.scrollToIndex(index, { align: "center" });
  });
  const keepAtEnd = useEffectEvent(() => isAtEnd && !hasNewer && virtualizer.scrollToEnd());
  useLayoutEffect(() => {
    openOnTarget();
    // The composer and the strip change the view's height.
    const observer = new ResizeObserver(() => keepAtEnd());
    observer.observe(viewport.current as HTMLElement);
    return () => observer.disconnect();
  }, []);

  // What was missed arrives as a page, which the list does not follow by itself.
  useLayoutEffect(() => void (isStale === false && keepAtEnd()), [isStale]);

  function survey(): void {
    const { scrollTop, scrollHeight, clientHeight } = viewport.current as HTMLElement;
    const below = scrollHeight - clientHeight - scrollTop;
    const isFollowing = below <= NEAR_END && !hasNewer;
    setAtEnd(below <= NEAR_END);
    onFollowing(isFollowing);
    feed.readingAt = isFollowing ? undefined : items[virtualizer.range?.startIndex ?? 0]?.first.id;

    const wantsOlder = hasOlder && scrollTop < LOOKAHEAD;
    const wantsNewer = hasNewer && below < LOOKAHEAD;
    if (!wantsOlder && !wantsNewer) idlePages.current = 0;
    else if (!feed.store.getState().isLoading && !error && idlePages.current++ < MOST_IDLE_PAGES) {
      void (wantsOlder ? feed.loadOlder() : feed.loadNewer());
    }
  }
  const surveyLater = useEffectEvent(survey);
  // New lines move the edges without a scroll.
  useEffect(() => {
    const timer = setTimeout(surveyLater, 50);
    return () => clearTimeout(timer);
  }, [items, isLoading]);

  function loadByHand(load: () => void): void {
    idlePages.current = 0;
    load();
  }

  return (
    <div className="timeline">
      <section
        ref={viewport}
        className="timeline-viewport"
        aria-label="Timeline"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
        tabIndex={0}
        onScroll={survey}
      >
        <div className="timeline-lines" style={{ height: virtualizer.getTotalSize() }}>
          <div className="timeline-header" style={{ height: HEADER_HEIGHT }}>
            {hasOlder ? (
              <Button small busy={isLoading} onClick={() => loadByHand(() => feed.loadOlder())}>
                {error ? "That did not load. Try again" : "Load earlier"}
              </Button>
            ) : (
              intro
            )}
          </div>
          {virtualizer.getVirtualItems().map(({ key, index, start }) => (
            <div
              key={key}
              ref={virtualizer.measureElement}
              data-index={index}
              className="timeline-line"
              style={{ top: start }}
            >
              <Line item={items[index] as Item} target={target} />
            </div>
          ))}
        </div>
      </section>
      <div className="timeline-actions row">
        {hasNewer && isAtEnd && (
          <Button small busy={isLoading} onClick={() => loadByHand(() => feed.loadNewer())}>
            Load later
          </Button>
        )}
        {(hasNewer || !isAtEnd) && (
          <Button small icon={ArrowDown} onClick={onJumpToLatest}>
            Jump to latest
          </Button>
        )}
      </div>
    </div>
  );
}
