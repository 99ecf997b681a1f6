// What dom.js can put into an element. It is here because a JSDoc type can't refer to itself.
export type Content = Node | string | number | false | null | undefined | Content[];
