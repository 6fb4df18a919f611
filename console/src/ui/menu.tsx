import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check, Ellipsis, type LucideIcon } from "lucide-react";
import { type ReactElement, type ReactNode, useRef } from "react";
import { IconButton } from "./button";
import { classes } from "./style";

interface MenuProps {
  trigger: ReactElement;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "end", children }: MenuProps): ReactElement {
  const button = useRef<HTMLButtonElement>(null);
  // This runs a moment after the menu has closed, when its item or the reader may have moved the focus on.
  function returnFocus(event: Event): void {
    event.preventDefault();
    if (document.activeElement === document.body) button.current?.focus({ preventScroll: true });
  }
  return (
    // A modal menu injects a style element, which the Content-Security-Policy refuses.
    <Dropdown.Root modal={false}>
      <Dropdown.Trigger ref={button} asChild>
        {trigger}
      </Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content
          className="floating menu"
          align={align}
          sideOffset={4}
          collisionPadding={8}
          loop
          onCloseAutoFocus={returnFocus}
        >
          {children}
        </Dropdown.Content>
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export function MoreMenu({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return <Menu trigger={<IconButton small icon={Ellipsis} label={label} />}>{children}</Menu>;
}

interface ItemProps {
  icon?: LucideIcon;
  danger?: boolean;
  onSelect(): void;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, danger, onSelect, children }: ItemProps): ReactElement {
  return (
    <Dropdown.Item className={classes("menu-item", danger && "danger")} onSelect={() => onSelect()}>
      {Icon && <Icon />}
      {children}
    </Dropdown.Item>
  );
}

/** The menu stays open, so that several can be ticked. */
export function MenuCheck({ checked, onSelect, children }: ItemProps & { checked: boolean }): ReactElement {
  return (
    <Dropdown.CheckboxItem
      className="menu-item"
      checked={checked}
      onCheckedChange={() => onSelect()}
      onSelect={(event) => event.preventDefault()}
    >
      <span className="row grow">{children}</span>
      {checked && <Check />}
    </Dropdown.CheckboxItem>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactElement {
  return <Dropdown.Label className="eyebrow">{children}</Dropdown.Label>;
}

export const MenuSeparator = Dropdown.Separator;
